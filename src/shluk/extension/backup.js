// The file that is saved before anything moves.

const POLL_MILLISECONDS = 30;

/**
 * @param {string} html
 * @returns {Promise<string>} The file's path, once it is whole.
 */
export async function saveBackup(html) {
  const url = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  const filename = `bookmarks-before-shluk-${new Date().toISOString().slice(0, 10)}.html`;
  try {
    const id = await chrome.downloads.download({ url, filename, conflictAction: "uniquify" });
    for (;;) {
      const [file] = await chrome.downloads.search({ id });
      if (file.state === "complete") return file.filename;
      if (file.state === "interrupted") throw new Error(file.error);
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  } catch (cause) {
    throw new Error(`The backup was not saved, so nothing was moved. ${cause}`, { cause });
  } finally {
    URL.revokeObjectURL(url);
  }
}
