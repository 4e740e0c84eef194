import { mount } from 'svelte';
import App from './App.svelte';
import { readInvitation, resume } from './join/invitation.js';
import JoinPage from './join/JoinPage.svelte';
import './styles.css';

const target = document.body;
const invitation = readInvitation();
if (!invitation) mount(App, { target });
else if (invitation.id === undefined || !resume(invitation.token, invitation.id))
  mount(JoinPage, { target, props: { invitation } });
