export async function postOrder(card: string): Promise<{ id: string }> {
  const response = await fetch("/api/orders", {
    method: "POST",
    headers: { authorization: `Bearer ${sessionStorage.getItem("token")}`, "content-type": "application/json" },
    body: JSON.stringify({ card }),
  });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}
