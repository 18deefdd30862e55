// An answer is read from its top, so show the last question and not the end of the page.
setTimeout(() => {
  const questions = document.querySelectorAll('[aria-label="Chat message from user"]');
  questions[questions.length - 1]?.scrollIntoView({ block: "start" });
}, 300);
