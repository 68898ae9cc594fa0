package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.PrimitiveIterator;

/** TRANSLATE: replaces each of some characters by the one in its place among others, or by none. */
final class Translation implements StoredCode.TextOfText {
  /** By the bytes of a character, read as a number. */
  private final Map<Long, byte[]> replacements = new HashMap<>();

  /** Whether some character that is replaced starts with this byte. */
  private final boolean[] starts = new boolean[1 << Byte.SIZE];

  Translation(String characters, String others) {
    PrimitiveIterator.OfInt next = others.codePoints().iterator();
    characters.codePoints().forEachOrdered(character -> {
      byte[] replaced = Character.toString(character).getBytes(UTF_8);
      String replacement = next.hasNext() ? Character.toString(next.nextInt()) : "";
      starts[replaced[0] & 0xFF] = true;
      replacements.putIfAbsent(
          Bytes.word(replaced, 0, replaced.length), replacement.getBytes(UTF_8));
    });
  }

  @Override
  public boolean write(byte[] text, int from, int to, ByteWriter out) {
    int copied = from;
    for (int at = from; at < to; at++) {
      if (starts[text[at] & 0xFF]) {
        int end = Utf8.skip(text, at, to, 1);
        byte[] replacement = replacements.get(Bytes.word(text, at, end));
        if (replacement != null) {
          out.put(text, copied, at);
          out.put(replacement, 0, replacement.length);
          copied = end;
        }
      }
    }
    out.put(text, copied, to);
    return true;
  }
}
