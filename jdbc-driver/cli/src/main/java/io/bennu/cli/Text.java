package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads users' text, and words things for them. */
final class Text {
  /** Stands for bytes that cannot be decoded, so that the error can name their line. */
  private static final char UNDECODABLE = (char) 0xFFFF;

  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Text() {}

  /** A byte order mark overrides the charset. Pass all that is read to {@link #requireDecoded}. */
  static BufferedReader reader(InputStream bytes, Charset charset) throws IOException {
    BOMInputStream in = BOMInputStream.builder()
        .setInputStream(bytes)
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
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

  static void requireDecoded(String text, String advice) {
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw SqlError.BAD_CAST.with("The text is in another encoding. " + advice);
    }
  }

  /** Spells out control characters, which could move the cursor or recolour a terminal. */
  static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(match ->
            Matcher.quoteReplacement("\\x%02x".formatted((int) match.group().charAt(0))));
  }

  /** As in "1 row" and "2,922 rows". */
  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
