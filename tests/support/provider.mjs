/** `node provider.mjs ISSUER CLIENT_AS_JSON` serves oidc-provider on loopback. */

import process from "node:process";
import Provider from "oidc-provider";

const [issuer, client] = process.argv.slice(2);

new Provider(issuer, {
  clients: [JSON.parse(client)],
  claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
  findAccount: (_context, name) => ({
    accountId: name,
    claims: () => ({
      sub: name,
      name,
      email: name,
      email_verified: true,
      groups: name.startsWith("member") ? ["players"] : [],
    }),
  }),
}).listen(Number(new URL(issuer).port), "127.0.0.1");
