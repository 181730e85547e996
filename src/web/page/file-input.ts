import { byId } from "../../report/browser/dom.ts";

/** Files come by the picker or by a drop anywhere on the page. Text that is pasted outside a field is a log. */
export function acceptFiles(open: (files: File[]) => void): void {
  const openAny = (files: FileList | null | undefined): void => void (files?.length && open([...files]));
  const setDragging = (isDragging: boolean): boolean => document.body.classList.toggle("dragging", isDragging);
  const picker = byId("picker") as HTMLInputElement;
  picker.onchange = () => {
    openAny(picker.files);
    // Or choosing the same file, built again, would be no change.
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(true);
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setDragging(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(false);
    openAny(event.dataTransfer.files);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text/plain");
    if (text && !(target instanceof HTMLInputElement)) open([new File([text], "pasted text")]);
  });
}
