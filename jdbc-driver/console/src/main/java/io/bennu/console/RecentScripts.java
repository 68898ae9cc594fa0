package io.bennu.console;

import io.bennu.parser.Secrets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The editor's history. It lives and ends with its visit, so no browser stores a user's SQL. Any
 * thread may use it.
 */
final class RecentScripts {
  private static final int MOST = 30;
  private static final int MAX_CHARS = 10_000;

  private final Deque<String> scripts = new ArrayDeque<>();

  /** Keeps none that is long, or may hold a password. */
  synchronized void add(String script) {
    if (!script.isBlank() && script.length() <= MAX_CHARS && !Secrets.areIn(script)) {
      scripts.remove(script);
      scripts.addFirst(script);
      if (scripts.size() > MOST) {
        scripts.removeLast();
      }
    }
  }

  synchronized List<String> newestFirst() {
    return List.copyOf(scripts);
  }
}
