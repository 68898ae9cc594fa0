package io.bennu.cli.load;

import io.bennu.cli.files.Progress;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Tells the user what was assumed, so that nothing is guessed in silence. */
final class Notices {
  private final Input input;
  private final Progress progress;
  private final Set<String> subjects = new HashSet<>();

  Notices(Input input, Progress progress) {
    this.input = input;
    this.progress = progress;
  }

  void say(String message) {
    progress.println("Note: " + message);
  }

  /** Only the first notice on a subject is given. */
  void once(String subject, long line, Supplier<String> message) {
    once(subject, () -> input.place(line) + ": " + message.get());
  }

  void once(String subject, Supplier<String> message) {
    if (subjects.add(subject)) {
      say(message.get());
    }
  }

  void skipped(String reason) {
    progress.println("Skipped " + reason);
  }
}
