package io.bennu.conformance.fuzz;

import java.util.Arrays;
import java.util.Random;

/** Spoils inputs blindly, and the same way each time for a seed. */
final class Mutator {
  private static final byte[] EDGES = {0, 1, 2, 0x7F, (byte) 0x80, (byte) 0xFF};

  private final Random random;

  Mutator(long seed) {
    random = new Random(seed);
  }

  byte[] spoil(byte[] input) {
    byte[] bytes = input.clone();
    if (bytes.length == 0) {
      return bytes;
    }
    int at = random.nextInt(bytes.length);
    int length = Math.min(1 + random.nextInt(8), bytes.length - at);
    switch (random.nextInt(8)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1 ->
        System.arraycopy(input, random.nextInt(bytes.length - length + 1), bytes, at, length);
      case 2 -> Arrays.fill(bytes, at, at + length, (byte) 0xFF);
      case 3 -> bytes[at] = EDGES[random.nextInt(EDGES.length)];
      case 4, 5 -> bytes[at] = (byte) (bytes[at] + random.nextInt(9) - 4);
      default -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
    }
    return bytes;
  }
}
