package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteWriter;
import java.util.Locale;

/** UPPER and LOWER. */
record LetterCase(boolean upper, Locale locale) implements StoredCode.Bytewise {
  @Override
  public boolean replaceBytes(byte[] text, int from, int to, ByteWriter out) {
    return locale.equals(Locale.ROOT) && Utf8.writeAscii(text, from, to, upper, out);
  }

  @Override
  public boolean write(byte[] text, int from, int to, ByteWriter out) {
    if (!replaceBytes(text, from, to, out)) {
      String given = new String(text, from, to - from, UTF_8);
      byte[] cased =
          (upper ? given.toUpperCase(locale) : given.toLowerCase(locale)).getBytes(UTF_8);
      out.put(cased, 0, cased.length);
    }
    return true;
  }
}
