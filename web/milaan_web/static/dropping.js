/** The files of a drop. Those in a folder are named by their paths, so that namesakes stay apart. */
export async function droppedFiles(transfer) {
  // The items can be read only until the first `await`.
  const dropped = [...transfer.items].filter((item) => item.kind === "file").map((item) => {
    // A file dragged out of another program, such as a mail attachment, has no entry.
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : item.getAsFile();
  });
  return (await Promise.all(dropped)).flat();
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((found, failed) => entry.file(found, failed));
    return file.name.startsWith(".") ? [] : [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    files.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
  return files;
}
