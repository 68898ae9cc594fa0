package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/** TRANSLATE: replaces each of some characters by the one in its place among others, or by none. */
final class Translation implements StoredCode.Bytewise {
  /** By the bytes of a character, read as a number. */
  private final Map<Long, byte[]> replacements = new HashMap<>();

  /** Whether some character that is replaced starts with this byte. */
  private final boolean[] starts = new boolean[1 << Byte.SIZE];

  /** What replaces each byte; null unless only ASCII characters replace each other. */
  private final byte @Nullable [] table;

  Translation(String characters, String others) {
    PrimitiveIterator.OfInt next = others.codePoints().iterator();
    characters.codePoints().forEachOrdered(character -> {
      byte[] replaced = Character.toString(character).getBytes(UTF_8);
      String replacement = next.hasNext() ? Character.toString(next.nextInt()) : "";
      starts[replaced[0] & 0xFF] = true;
      replacements.putIfAbsent(
          Bytes.word(replaced, 0, replaced.length), replacement.getBytes(UTF_8));
    });
    table = tableOf(replacements);
  }

  private static byte @Nullable [] tableOf(Map<Long, byte[]> replacements) {
    byte[] table = new byte[1 << Byte.SIZE];
    for (int i = 0; i < table.length; i++) {
      table[i] = (byte) i;
    }
    for (Map.Entry<Long, byte[]> each : replacements.entrySet()) {
      if (each.getKey() > Byte.MAX_VALUE || each.getValue().length != 1) {
        return null;
      }
      table[each.getKey().intValue()] = each.getValue()[0];
    }
    return table;
  }

  @Override
  public boolean replaceBytes(byte[] text, int from, int to, ByteWriter out) {
    byte[] bytes = table;
    if (bytes == null) {
      return false;
    } else if (replacements.size() == 1) {
      byte only = replacements.keySet().iterator().next().byteValue();
      Utf8.writeReplacing(text, from, to, only, bytes[only], out);
      return true;
    }
    int shift = out.reserve(to - from) - from;
    byte[] target = out.array();
    for (int at = from; at < to; at++) {
      target[at + shift] = bytes[text[at] & 0xFF];
    }
    return true;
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
