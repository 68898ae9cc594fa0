package io.bennu.functions;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class NeedleTest {
  @Test
  void findsLongTextWhereIndexOfDoes() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      StringBuilder text = new StringBuilder();
      while (text.length() < 5_000) {
        text.append("ab".repeat(1 + 100 * random.nextInt(3))).append('a');
      }
      int start = random.nextInt(4_000);
      String sought = text.substring(start, start + 400 + random.nextInt(600));
      int from = random.nextInt(3_000);
      assertThat(new Needle(sought.getBytes(US_ASCII))
              .find(text.toString().getBytes(US_ASCII), from, text.length()))
          .as("round %d", round)
          .isEqualTo(text.indexOf(sought, from));
    }
  }
}
