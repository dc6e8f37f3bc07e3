// Asks the page's own server. A refusal becomes an error with the server's words, and its `status`.

async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server cannot be reached. Is it still running?");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  const told = ({ loc, msg, type }) => (type === "refused" || !loc[1] ? msg : `${loc[1]}: ${msg}`);
  const message = Array.isArray(detail)
    ? detail.map(told).join(" ")
    : `The server refused this: ${response.statusText}.`;
  throw Object.assign(new Error(message), { status: response.status });
}
