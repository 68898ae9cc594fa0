package io.bennu.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/**
 * One browser's log-in. The password is not kept.
 *
 * @param editor runs the user's SQL, and holds their transaction
 * @param browser serves every other page, also while the editor is busy
 * @param began by {@link System#nanoTime}
 */
record Visit(
    String cookie,
    String token,
    String user,
    String tenant,
    Line editor,
    Line browser,
    RecentScripts recent,
    long began) {
  boolean hasToken(String given) {
    return MessageDigest.isEqual(token.getBytes(UTF_8), given.getBytes(UTF_8));
  }

  void close() {
    try {
      editor.close();
    } finally {
      browser.close();
    }
  }

  @Override
  public String toString() {
    return "Visit of " + user;
  }
}
