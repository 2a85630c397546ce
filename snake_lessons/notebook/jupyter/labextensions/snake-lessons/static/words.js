// The extension's sentences, by kind. It speaks before there is a kernel to ask.
const _ = (english) => english; // marks a text for the catalogues

const ENGLISH = {
  welcome_back: _("Welcome back. Your work is here, but Python has forgotten it. To go on, run all the cells."),
  restarted: _("Python has restarted, and has forgotten your code. To go on, run all the cells."),
  run_all: _("Run all cells"),
  at_an_error: _("Python stopped at this error. Mend it, then run all the cells again."),
  at_a_failure: _("This is the first check that is not right yet."),
  at_a_failure_before_an_error: _("This is the first check that is not right yet. Python stopped at an error further down."),
  at_the_next_exercise: _("This is your next exercise."),
  error_elsewhere: _("Python stopped at an error."),
  show_the_error: _("Show the error"),
  dismiss: _("Close this message"),
  hand_in: _("Hand in"),
  hand_in_help: _("Pack your work into one zip, and see the score to expect"),
  export: _("Export game"),
  export_help: _("Put your functions into one file, which plays Snake in a terminal"),
  reset: _("Reset lesson"),
  reset_help: _("Get a clean copy of this lesson, and keep the old one"),
  reset_question: _("You get a clean copy of this lesson. Your work is kept under Earlier versions."),
  working: _("Working on it. This can take a minute."),
  python_is_busy: _("Waiting for a cell that is still running. If it never ends, close this, and press the ■ button."),
  no_python: _("Python is not running. Choose Kernel > Restart Kernel, and try again."),
  not_saved: _("WARNING: {name} has changes that could not be saved, so they are not included."),
  nothing_changed: _("{name} could not be saved, so nothing was changed."),
  download: _("Download {name}"),
  close: _("Close"),
  open_replay: _("Watch this case, line by line"),
  open_puzzle: _("Try it as a puzzle"),
  run_cell: _("Run"),
  versions: _("Earlier versions"),
  versions_help: _("Look at what this lesson held before, and bring it back"),
  notebook: _("Notebook"),
  about_versions: _("Open a version to see your work in it. Whatever you replace is kept here too."),
  no_versions: _("There are no earlier versions yet. They are kept as you work."),
  bring_back: _("Bring back this whole version"),
  take_answer: _("Take this answer"),
  take_cell: _("Take this cell"),
  own_cell: _("Another cell that you typed in"),
  both_versions: _("**There are two versions of the next cell**, because it was changed in two places. Both are kept, and the lower one is the lesson's own cell. Put what you want into that one. Then delete the upper one, and this note."),
  took_up: _("This notebook was changed in another tab or program, and those changes are here now. Python has not run them yet."),
  took_up_both: _("A cell was changed both here and in another tab or program. Both versions are in the notebook."),
  show_them: _("Show them"),
  other_version_kept: _("This file was also changed somewhere else. That version is kept as {name}."),
  name_is_taken: _("There is already a {name} here, so nothing was changed. Choose another name."),
  deleted: _("That is kept under Earlier versions. A deleted lesson comes back with its work, by the next time that you start the course. For a clean one, press Reset lesson."),
  language: _("Language"),
  course_has_stopped: _("The course has stopped, so nothing can run or be saved. To start it again, type this in a terminal:"),
  leave_this_open: _("Leave this tab open meanwhile. It then saves what you have typed."),
  // Only on the site:
  one_language: _("This site has the course in one language. For another, ask your teacher."),
  download_before_leaving: _("Before you stop for today, download your work. This browser may delete it after a week without a visit."),
  work_from_elsewhere: _("This browser has other work on this lesson, from another course's site or an old tab. It is under Earlier versions."),
  starting: _("Python is starting, and will then run this. If that takes minutes, check your connection and reload. Your work is kept."),
  handing_in: _("Working on it. This can take a minute. If it never ends, close this and press Download my work: your instructor can mark that zip too."),
  kept_here: _("Your work is saved in this browser only. A private window or a shared computer forgets it, so there, press Download my work before you leave."),
  nothing_is_kept: _("This browser is not keeping your work. Download it before you close or reload this page."),
  not_kept: _("{name} could not be saved in this browser. Its disk may be full. Press Download my work, to be safe."),
  download_work: _("Download my work"),
  download_work_help: _("Get all your work as one zip, to keep or to take to another computer"),
  restore: _("Restore work"),
  restore_help: _("Bring in a zip that you downloaded. Newer work here stays"),
  too_large: _("That file is over 200 MB, so it is not a zip of your work."),
  update: _("This lesson has a newer version"),
  does_not_stop: _("This cell does not stop. Restart Python: your work is kept."),
  restart: _("Restart Python"),
  died: _("Python crashed and has restarted. Your work is kept. Look in the last cell that ran for something huge, or very deeply nested."),
};

export const WORDS = { ...ENGLISH };

// A lesson names the buttons, so they are in its language. `build` writes these files.
export async function speak(language) {
  const read = () => fetch(new URL(`words/${language}.json`, import.meta.url)).then((reply) => reply.json());
  const translations = /^\w+$/.test(language ?? "") ? await read().catch(() => ({})) : {};
  for (const [kind, english] of Object.entries(ENGLISH)) WORDS[kind] = translations[english] ?? english;
}
