// The page changes nothing. These buttons copy the command that does.

import { element } from "../dom.js";
import { parts } from "../text/keys.js";

const ADDRESS = /^(\d{1,3}(\.\d{1,3}){3}|[\da-f]*:[\da-f]*:[\da-f:.]*)(\/\d{1,3})?$/i;

/** A terminal acts on these even inside quotes. */
const UNSAFE_TO_PASTE = /[\p{Cc}\p{Cf}]/u;

/** Backslashes stand outside the quotes, as fish reads them inside. */
const quoted = (text) => (/^[\w.:/-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`);

function button(label, ...words) {
  const command = ["toplog", ...words, "--config job.yaml"].join(" ");
  return !UNSAFE_TO_PASTE.test(command) && element("button", { class: "link", "data-action": "copyCommand", "data-command": command, title: command }, label);
}

export const banCommand = (label, key) => {
  const address = parts(key).find((part) => ADDRESS.test(part));
  return address && button(label, "ban", address, "--for 4h");
};

export const unbanCommand = (range) => button("Unban", "unban", quoted(range), "--allow-for 1d");

export const silenceCommand = ({ alert, key }) =>
  button("Silence", "silence", quoted(alert), ...parts(key ?? []).map((part) => `--key=${quoted(part)}`), "--for 2h");
