import type { BootstrapToken } from "./configuration.js";
import { TOKEN_TTL } from "./defaults.js";
import { KubeadmError } from "./errors.js";

export interface TokenEnvironment {
  /** In milliseconds. */
  now(): number;
  generateToken(): string;
}

/** Bootstrap tokens are credentials, so each is a Secret and none enters a ConfigMap. */
export class TokenSecrets {
  readonly expiries = new Map<string, number>();

  constructor(private readonly environment: TokenEnvironment) {}

  create({ token = this.environment.generateToken(), ttl = TOKEN_TTL }: BootstrapToken): string {
    this.expiries.set(token, this.environment.now() + ttl);
    return token;
  }

  requireValid(token: string): void {
    const expiry = this.expiries.get(token);
    if (expiry === undefined || expiry <= this.environment.now()) {
      throw new KubeadmError("InvalidToken", "The bootstrap token is unknown or has expired.");
    }
  }
}
