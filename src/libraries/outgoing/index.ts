import { aws } from "./aws.js";
import { axios, axiosPlugins } from "./axios.js";
import { dns } from "./dns.js";
import { fetch } from "./fetch.js";
import { fs } from "./fs.js";
import { got } from "./got.js";
import { aiSdk, languageModels } from "./language-models.js";
import { nodemailer } from "./nodemailer.js";
import { processes } from "./processes.js";
import { sessions } from "./sessions.js";
import type { Library } from "../model.js";

export const OUTGOING: Library[] = [
  fetch,
  axios,
  axiosPlugins,
  got,
  languageModels,
  aiSdk,
  sessions,
  nodemailer,
  aws,
  fs,
  dns,
  processes,
];
