package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads users' text, and words things for them. */
public final class Text {
  /**
   * Stands for bytes that cannot be decoded, so that the error can name their line. In decoded text
   * it occurs only as the second half of a surrogate pair.
   */
  private static final char UNDECODABLE = Character.MIN_LOW_SURROGATE;

  public static final char BYTE_ORDER_MARK = (char) 0xFEFF;

  private Text() {}

  public static boolean startsWithMark(String text) {
    return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK;
  }

  /** A byte order mark overrides the charset. Pass all that is read to {@link #requireDecoded}. */
  public static BufferedReader reader(InputStream bytes, Charset charset) throws IOException {
    BOMInputStream in = BOMInputStream.builder()
        .setInputStream(bytes)
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
    Charset actual = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : charset;
    return new BufferedReader(new InputStreamReader(
        in,
        actual
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE))));
  }

  public static void requireDecoded(String text, String advice) {
    for (int i = text.indexOf(UNDECODABLE); i >= 0; i = text.indexOf(UNDECODABLE, i + 1)) {
      if (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1))) {
        throw SqlError.BAD_CAST.with("The text is in another encoding. " + advice);
      }
    }
  }

  /** Spells out control characters, which could move the cursor or recolour a terminal. */
  public static String visible(String text) {
    int plain = 0;
    while (plain < text.length() && !isControl(text.charAt(plain))) {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder visible = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isControl(c)) {
        visible.append(spell(c));
      } else {
        visible.append(c);
      }
    }
    return visible.toString();
  }

  /** The characters that override the direction of writing count too: they reorder a line. */
  static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x202A && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  static String spell(char control) {
    return (control <= 0xFF ? "\\x%02x" : "\\u%04x").formatted((int) control);
  }

  /** As in "1 row" and "2,922 rows". */
  public static String count(long number, String noun) {
    String digits =
        number < 1_000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    return digits + " " + noun + (number == 1 ? "" : "s");
  }
}
