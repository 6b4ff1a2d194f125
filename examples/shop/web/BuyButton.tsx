import { useMutation, useQueryClient } from "@tanstack/react-query";
import { postOrder } from "./api.js";

export function BuyButton({ card }: { card: string }) {
  const queryClient = useQueryClient();
  const buy = useMutation({
    mutationFn: postOrder,
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["orders"] }),
  });

  return (
    <>
      <button disabled={buy.isPending} onClick={() => buy.mutate(card)}>
        Buy
      </button>
      {buy.isError && <p role="alert">The order was not placed: {buy.error.message}</p>}
    </>
  );
}
