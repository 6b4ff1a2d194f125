import { PaymentDeclined } from "./errors.js";

/** Takes the money, and gives the payment's id. */
export async function charge(card: string, cents: number): Promise<string> {
  const response = await fetch("https://payments.example/v1/charges", {
    method: "POST",
    headers: { authorization: `Bearer ${process.env.PAYMENTS_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ card, cents }),
  });
  if (!response.ok) throw new PaymentDeclined();
  const payment: { id: string } = await response.json();
  return payment.id;
}
