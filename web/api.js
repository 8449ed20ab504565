// The server's JSON API. Each call gives the objects that the command prints with --json.

const MAX_UPLOAD_MIB = 256;

export function setToken(token) {
  sessionStorage.setItem("token", token);
}

// `fields` maps names to text, files, or lists of either. Text goes in the query, because a form
// would change its line ends.
async function post(command, fields) {
  const query = new URLSearchParams();
  const form = new FormData();
  let size = 0;
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) {
      (value instanceof File ? form : query).append(name, value);
      size += value.size ?? 0;
    }
  }
  // A browser shows an early refusal only as a broken connection.
  if (size > MAX_UPLOAD_MIB * 2 ** 20) {
    throw new Error(`the upload is over the limit of ${MAX_UPLOAD_MIB} MiB`);
  }
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${command}?${query}`, {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${encodeURI(token)}` } : {},
    body: form.keys().next().done ? null : form,
  }).catch(() => {
    throw new Error("the server did not answer, or the file could not be read");
  });
  if (response.status === 401) dispatchEvent(new Event("locked"));
  if (response.headers.get("Content-Type") === "application/json") {
    throw new Error((await response.json()).error);
  }
  return response;
}

// The list has the job's notes and warnings as `messages`.
export async function run(command, fields = {}) {
  const response = await post(command, fields);
  const lines = (await response.text()).split("\n").filter(Boolean);
  const messages = JSON.parse(response.headers.get("Whosings-Messages") ?? "[]");
  return Object.assign(
    lines.map((line) => JSON.parse(line)),
    { messages },
  );
}

// For a command that answers with a file.
export async function file(command, fields) {
  const response = await post(command, fields);
  if (!response.ok) throw new Error((await response.json()).error);
  return response.blob();
}
