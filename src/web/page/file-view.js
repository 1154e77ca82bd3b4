// One file on the page: its editor, whether it is saved, and what to do when the disk holds something else.

import { call } from "./api.js";
import { showLibrary } from "./dialogs.js";
import { differences, follow } from "./diff.js";
import { button, causeOf, h, prose, refill } from "./dom.js";
import { createEditor } from "./editor/editor.js";
import { isMarkdown, lineAt, rangeOf } from "./highlight.js";
import { Listing } from "./source.js";

/** @import { Mark } from "./highlight.js" */

/** It keeps its editor, and with that the history and the scroll, while other files are shown. */
export class FileView {
  status = h("div", { class: "actions" });
  /** The place that was last asked for, which is marked until the next edit. @type {Mark[]} */
  #pointed = [];
  /** What last happened to the text without being typed. It is said until the next edit. */
  #news = "";
  /** Why the last request to the editor came to nothing. */
  #remark = "";
  /** Whether the user has asked for the prose of a Markdown model in the editor. */
  #wantsRawText = false;
  #banner = h("div", { class: "banner", role: "alert" });
  #theirs = new Listing();
  #versions = h(
    "div",
    { class: "versions", hidden: true },
    h("h3", {}, "On disk"),
    h("div", { class: "source", tabindex: 0, role: "region", "aria-label": "On disk" }, this.#theirs.element),
    h("h3", {}, "Mine"),
  );
  #folder;
  #texts;

  /**
   * @param {import("./model-file.js").ModelFile} file
   * @param {import("./files.js").OpenFiles} files
   * @param {import("./folder.js").Folder} folder
   */
  constructor(file, files, folder) {
    this.file = file;
    this.#folder = folder;
    this.#texts = () => files.textsFor(file);
    // Starting from the text that last gave way makes that a step of undo, even after a reload.
    this.editor = createEditor({
      path: file.path,
      text: file.replaced ?? file.text,
      texts: this.#texts,
      onedit: (text) => {
        this.#tell("");
        file.edit(text);
      },
      onrun: (offset) => folder.bench?.run(offset),
      ondefine: (offset) => this.goToDefinition(offset),
    });
    this.editor.replace(file.text);
    file.onreplace = (why) => {
      this.#tell(why);
      this.editor.replace(file.text);
    };
    this.element = h("div", { class: "panel" }, this.#banner, this.#versions, this.editor.element);
  }

  /**
   * Puts the caret on a place, and marks it.
   * @param {Place} place
   * @param {string} text The text that the place points into.
   */
  point(place, text = this.file.text) {
    const stretch = follow(rangeOf(text, place), text, this.file.text);
    this.#pointed = [{ ...stretch, kind: "pointed" }];
    this.#folder.redraw();
    this.editor.goTo(stretch.start);
  }

  unpoint() {
    this.#pointed = [];
  }

  format() {
    return this.#assist("Not formatted.", async (texts) => {
      const { text } = await call("format", texts);
      if (texts.text === this.file.text) this.file.replace(text, "Formatted");
      this.editor.focus();
    });
  }

  /** @param {number} offset */
  goToDefinition(offset) {
    return this.#assist("", async (texts) => {
      const found = await call("definition", { ...texts, offset });
      if (!found) throw new Error("there is no name here whose definition is known");
      if (found.library) showLibrary(found.place, found.source);
      else this.#folder.reveal(found.place, found.source, true);
    });
  }

  /**
   * @param {string} heading What is said first if the work fails.
   * @param {(texts: Texts) => Promise<void>} work
   */
  async #assist(heading, work) {
    this.#remark = "";
    await work(this.#texts()).catch((error) => {
      this.#remark = `${heading} ${causeOf(error)}.`;
    });
    this.#folder.redraw();
  }

  /** @param {string} news */
  #tell(news) {
    this.#news = news;
    this.#remark = "";
    this.unpoint();
  }

  /**
   * @param {Mark[]} marks
   * @param {number[]} commands Where each starts.
   * @param {boolean} hasOddFence Whether a warning says that what looks like a block of the model may not be one.
   */
  render(marks, commands, hasOddFence) {
    const { path, text, rival } = this.file;
    // Two versions may differ in their prose.
    const needsRawText = hasOddFence || !!rival;
    this.editor.hideProse(isMarkdown(path, text) && !this.#wantsRawText && !needsRawText);
    const wasHidden = this.#versions.hidden;
    const onlyMine = rival ? differences(text, rival.text) : [];
    this.editor.mark([...marks, ...this.#pointed, ...onlyMine], commands);
    this.#renderStatus(needsRawText);
    this.#renderBanner();
    this.#versions.hidden = !rival;
    if (!rival) return;
    this.#theirs.show(path, rival.text, differences(rival.text, text));
    if (!wasHidden) return;
    const first = onlyMine[0]?.start ?? 0;
    // Up to the first difference, the two have the same lines.
    Listing.reveal(this.#theirs.line(lineAt(text, first)));
    if (!this.editor.element.contains(document.activeElement)) this.editor.scrollTo(first);
  }

  /** @param {boolean} needsRawText */
  #renderStatus(needsRawText) {
    const { file } = this;
    const canSave = file.isUnsaved || file.disk === null;
    const state = file.disk === null ? "Not on disk" : file.isUnsaved ? "Edited" : file.disk && "Saved";
    const undo = () => {
      this.editor.undo();
      this.editor.focus();
    };
    const flip = () => {
      this.#wantsRawText = !this.#wantsRawText;
      this.#folder.redraw();
    };
    const raw = { "aria-pressed": this.#wantsRawText || needsRawText, title: "Edit the prose as well as the Alloy" };
    refill(
      this.status,
      this.#news && h("small", {}, this.#news, " ", button("Undo", undo, { class: "place", title: "Ctrl+Z" })),
      h("small", { role: "status" }, state),
      isMarkdown(file.path, file.text) && button("Raw text", !needsRawText && flip, raw),
      button("Format", () => this.format(), { title: "Shift+Alt+F" }),
      button("Save", canSave && (() => file.save()), { title: "Ctrl+S" }),
    );
  }

  #renderBanner() {
    const { file } = this;
    const { path, rival, trouble } = file;
    const isGone = file.disk === null;
    const warnings = [
      rival && `\`${path}\` has changed on disk while you were editing it. The differences are marked below.`,
      isGone && `\`${path}\` is ${file.text ? "no longer" : "not"} on disk. Saving puts it there.`,
      trouble.reading || trouble.saving,
      !file.isKept && "This browser cannot keep your edits over a reload, so save them.",
      this.#remark,
    ].flatMap((it) => (it ? h("p", {}, prose(it)) : []));
    const andFocus = (/** @type {() => unknown} */ action) => () => {
      action();
      this.editor.focus();
    };
    const copy = () => this.#folder.create(path.replace(/(\.\w+)$/, "-copy$1"), file.text);
    const keep = andFocus(() => file.overwrite());
    const discard = andFocus(() => file.discard());
    const choices = [
      rival && button("Keep mine", keep, { title: "Saves your text over the one on disk" }),
      rival && button("Save mine as a copy", copy),
      (rival || (isGone && file.isUnsaved)) && button("Discard mine", discard),
    ].flatMap((it) => it || []);
    // An alert is read out whenever it is rebuilt.
    const children = [...warnings, ...choices];
    if (children.map((it) => it.textContent).join("") !== this.#banner.textContent) refill(this.#banner, children);
  }
}
