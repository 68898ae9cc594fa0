package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Counts and cuts text in characters, of which Java takes some for two. */
final class Characters {
  private Characters() {}

  static int count(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The index in the string after so many characters, or its nearest end. */
  static int offset(String text, long characters) {
    int count = count(text);
    int within = (int) Math.max(0, Math.min(characters, count));
    return count == text.length() ? within : text.offsetByCodePoints(0, within);
  }

  /** The characters that there are from one place until another, counted from 0. */
  static String between(String text, long from, long to) {
    return text.substring(offset(text, from), offset(text, Math.max(from, to)));
  }

  /** Where the sought text first starts, after skipping some characters: from 1, or else 0. */
  static long find(String text, String sought, long skipped) {
    if (skipped < 0 || skipped > count(text)) {
      return 0;
    }
    byte[] bytes = text.getBytes(UTF_8);
    int start = Utf8.skip(bytes, 0, bytes.length, skipped);
    int at = new Needle(sought.getBytes(UTF_8)).find(bytes, start, bytes.length);
    return at < 0 ? 0 : Utf8.count(bytes, 0, at) + 1L;
  }
}
