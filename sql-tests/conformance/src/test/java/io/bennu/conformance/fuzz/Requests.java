package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts inputs together. A mark parts bodies, so that a mutation can change one's length. */
final class Requests {
  private static final String MARK = "<<>>";

  private Requests() {}

  static byte[] join(Stream<byte[]> bodies) {
    return bodies
        .map(body -> new String(body, ISO_8859_1))
        .collect(Collectors.joining(MARK))
        .getBytes(ISO_8859_1);
  }

  /** The body behind one byte, which says what it is for. */
  static byte[] numbered(int number, byte[] body) {
    return ByteBuffer.allocate(1 + body.length).put((byte) number).put(body).array();
  }

  /** For each line an input of its number, and so many zeros for the fuzzer to change. */
  static List<byte[]> lineNumbers(int count, int zeros) {
    return IntStream.range(0, count)
        .mapToObj(line ->
            ByteBuffer.allocate(Character.BYTES + zeros).putChar((char) line).array())
        .toList();
  }

  static List<byte[]> split(byte[] input) {
    return Stream.of(new String(input, ISO_8859_1).split(MARK, -1))
        .map(body -> body.getBytes(ISO_8859_1))
        .toList();
  }
}
