/** Express answers with the `status` of an error that reaches it. */
export class Unauthorized extends Error {
  status = 401;
}

export class EmptyCart extends Error {
  status = 409;
}
