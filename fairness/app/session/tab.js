const TOKEN = "evenodds-visit";

/**
 * Keeps the visit's token where only this tab can read it, and hands it back when asked.
 * @param {{data: {token?: string, cookie: string},
 *   setTriggerValue: (name: string, value: object) => void}} component
 */
export default function ({ data, setTriggerValue }) {
  if (data.token) {
    sessionStorage.setItem(TOKEN, data.token);
    document.cookie = `${data.cookie}=1; path=/; SameSite=Lax`;
    return;
  }
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isReturn = ["reload", "back_forward"].includes(load?.type);
  setTriggerValue("answer", { token: sessionStorage.getItem(TOKEN), isReturn });
}
