export type Cut = { depth?: number };
