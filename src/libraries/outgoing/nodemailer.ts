import type { Library } from "../model.js";

export const nodemailer: Library = {
  name: "nodemailer",
  family: "Outgoing",
  packages: ["nodemailer", "@nestjs-modules/mailer"],
  system: "mail",
  rows: [
    { methods: "sendMail", effect: "send" },
    { methods: "verify", noise: true },
    { methods: "*", noise: true },
  ],
};
