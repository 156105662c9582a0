// An OpenID provider on loopback, for the sign-on test: `node provider.js PORT REDIRECT_URI`.
// Its one page lets anyone in, under the name and the group that they type.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);
const FORM = '<form method="post"><input name="login"><input name="group"><button>Sign in</button></form>';

/** @type {Map<string, string>} */
const groups = new Map();

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "countersign", client_secret: "a secret: with + and %", redirect_uris: [redirect] }],
  pkce: { required: () => true },
  claims: { profile: ["preferred_username", "groups"], email: ["email"] },
  // As Entra does, and Okta once it is told to.
  conformIdTokenClaims: false,
  // The built-in pages fetch a font from the internet.
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => void (context.body = error),
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({ sub: login, preferred_username: login, groups: [groups.get(login)] }),
  }),
});

/** @type {import("node:http").RequestListener} */
async function signIn(request, response) {
  if (request.method === "GET") return void response.setHeader("content-type", "text/html").end(FORM);
  const typed = new URLSearchParams(await text(request));
  const accountId = typed.get("login");
  groups.set(accountId, typed.get("group"));
  const grant = new provider.Grant({ accountId, clientId: "countersign" });
  grant.addOIDCScope("openid profile email");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
createServer((request, response) => {
  // It forgets its own session, so that one browser can be several people.
  request.headers.cookie = request.headers.cookie?.replaceAll("_session", "_forgotten") ?? "";
  (request.url.startsWith("/interaction/") ? signIn : serve)(request, response);
}).listen(Number(port), "127.0.0.1");
