package io.bennu.exec.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.Values;
import io.bennu.api.vector.BytesVector;
import io.bennu.functions.Needle;
import io.bennu.functions.Steps;
import io.bennu.functions.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A parsed LIKE pattern that matches UTF-8. Immutable. */
public final class LikePattern implements BytesTest {
  // UTF-8 never uses these two bytes, so they can stand for the wildcards.
  private static final byte ANY_TEXT = (byte) 0xFF;
  private static final byte ANY_CHARACTER = (byte) 0xFE;

  private final byte[] tokens;
  private final int prefixLength;

  /** The stretches between the wildcards, some of which may be empty. */
  private final Needle[] stretches;

  /** The longest of them, which every match holds. */
  private final Needle needle;

  private final boolean hasAnyCharacter;

  private LikePattern(byte[] tokens) {
    this.tokens = tokens;
    this.prefixLength = literalEnd(0);
    List<Needle> found = new ArrayList<>();
    boolean anyCharacter = false;
    int start = 0;
    while (start <= tokens.length) {
      int end = literalEnd(start);
      found.add(new Needle(Arrays.copyOfRange(tokens, start, end)));
      anyCharacter |= end < tokens.length && tokens[end] == ANY_CHARACTER;
      start = end + 1;
    }
    this.stretches = found.toArray(new Needle[0]);
    this.needle = Collections.max(found, Comparator.comparingInt(Needle::length));
    this.hasAnyCharacter = anyCharacter;
  }

  /** Gives the pattern of a LIKE call as a LikePattern, or null if it or its escape is NULL. */
  public static RowExpr compile(Expr.Call like) {
    return RowCompiler.map(
        RowExpr.comparand(like.operands().get(1)),
        RowExpr.comparand(like.operands().get(2)),
        (pattern, escape) -> parse((String) pattern, (String) escape));
  }

  private static LikePattern parse(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlError.BAD_ARGUMENT.with(
          "The LIKE escape " + Values.toSql(escape) + " is too long. Give one character.");
    }
    int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
    ByteWriter tokens = new ByteWriter(pattern.length());
    boolean escaped = false;
    int at = 0;
    while (at < pattern.length()) {
      int character = pattern.codePointAt(at);
      at += Character.charCount(character);
      if (!escaped && character == escapeCharacter) {
        escaped = true;
      } else if (!escaped && character == '_') {
        tokens.putByte(ANY_CHARACTER);
      } else if (!escaped && character == '%') {
        if (tokens.size() == 0 || tokens.array()[tokens.size() - 1] != ANY_TEXT) {
          tokens.putByte(ANY_TEXT);
        }
      } else {
        byte[] encoded = Character.toString(character).getBytes(UTF_8);
        tokens.put(encoded, 0, encoded.length);
        escaped = false;
      }
    }
    if (escaped) {
      throw SqlError.BAD_ARGUMENT.with("The LIKE pattern " + Values.toSql(pattern)
          + " ends with its escape character. Write that character twice to match it.");
    }
    return new LikePattern(tokens.toArray());
  }

  private int literalEnd(int from) {
    int at = from;
    while (at < tokens.length && tokens[at] != ANY_TEXT && tokens[at] != ANY_CHARACTER) {
      at++;
    }
    return at;
  }

  /** What every match starts with. */
  public byte[] prefix() {
    return Arrays.copyOf(tokens, prefixLength);
  }

  /** Whether the prefix is the only match. */
  public boolean isLiteral() {
    return prefixLength == tokens.length;
  }

  /** Whether all text that starts with the prefix matches. */
  public boolean isPrefix() {
    return prefixLength == tokens.length - 1 && tokens[prefixLength] == ANY_TEXT;
  }

  @Override
  public boolean test(byte[] data, int from, int to) {
    if (hasAnyCharacter || isLiteral()) {
      return walk(data, from, to);
    }
    Needle last = stretches[stretches.length - 1];
    int at = from + prefixLength;
    int end = to - last.length();
    if (at > end || !stretches[0].isAt(data, from, to) || !last.isAt(data, end, to)) {
      return false;
    }
    for (int i = 1; i < stretches.length - 1; i++) {
      at = stretches[i].find(data, at, end);
      if (at < 0) {
        return false;
      }
      at += stretches[i].length();
    }
    return true;
  }

  private boolean walk(byte[] data, int from, int to) {
    int token = 0;
    int at = from;
    // Only the latest % ever needs to take more text.
    int retryToken = -1;
    int retryAt = 0;
    long stepsLeft = Steps.allowedFor(to - from);
    while (at < to) {
      if (token < tokens.length && tokens[token] == ANY_TEXT) {
        if (++token == tokens.length) {
          return true;
        }
        retryToken = token;
        retryAt = at;
      } else if (token < tokens.length && tokens[token] == ANY_CHARACTER) {
        token++;
        at = Utf8.skip(data, at, to, 1);
      } else if (token < tokens.length && tokens[token] == data[at]) {
        token++;
        at++;
      } else if (retryToken < 0) {
        return false;
      } else {
        stepsLeft -= at - retryAt;
        if (stepsLeft < 0) {
          throw SqlError.LIMIT_EXCEEDED.with("A LIKE pattern takes too many steps on one value."
              + " Put fewer characters and _ between two %.");
        }
        token = retryToken;
        retryAt = Utf8.skip(data, retryAt, to, 1);
        at = retryAt;
      }
    }
    return token == tokens.length || (token == tokens.length - 1 && tokens[token] == ANY_TEXT);
  }

  /** Searches all entries as one text for the needle, and looks closer only where it is found. */
  @Override
  public int testEntries(BytesVector vector, byte[] verdicts) {
    if (needle.length() == 0 || prefixLength > 0 || (stretches.length == 2 && !hasAnyCharacter)) {
      return BytesTest.super.testEntries(vector, verdicts);
    }
    boolean needleSuffices = tokens.length == needle.length() + 2
        && tokens[0] == ANY_TEXT
        && tokens[tokens.length - 1] == ANY_TEXT;
    byte[] data = vector.data();
    int[] offsets = vector.offsets();
    int end = offsets[vector.entryCount()];
    Arrays.fill(verdicts, 0, vector.entryCount(), (byte) 0);
    int passed = 0;
    int entry = 0;
    for (int at = needle.find(data, offsets[0], end);
        at >= 0;
        at = needle.find(data, offsets[entry], end)) {
      while (offsets[entry + 1] <= at) {
        entry++;
      }
      int entryEnd = offsets[entry + 1];
      if (at + needle.length() <= entryEnd
          && (needleSuffices || test(data, offsets[entry], entryEnd))) {
        verdicts[entry] = 1;
        passed++;
      }
      entry++;
    }
    return passed;
  }
}
