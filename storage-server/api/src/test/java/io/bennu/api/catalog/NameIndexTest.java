package io.bennu.api.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NameIndexTest {
  private static final long SEED = 1;
  private static final List<String> LETTERS =
      List.of("A", "B", "_", "%", "\\", "\0", "\uFFFF", "🐦", "🐧");

  private final Random random = new Random(SEED);

  @Test
  void aSearchFindsWhatTestingEveryNameWould() {
    NameIndex<TableName> index = new NameIndex<>();
    SortedSet<TableName> names = new TreeSet<>();
    for (int round = 0; round < 2_000; round++) {
      TableName name = new TableName(text(random.nextInt(2)), text(1 + random.nextInt(3)));
      if (names.add(name)) {
        index.put(name, name);
        assertThat(index.find(NameSearch.exactly(name)).values()).containsExactly(name);
      } else {
        names.remove(name);
        index.remove(name);
      }
      NameSearch search =
          new NameSearch(random.nextBoolean() ? "%" : text(1), text(random.nextInt(5)));
      assertThat(List.copyOf(index.find(search).values()))
          .as("%s, from seed %d", search, SEED)
          .isEqualTo(names.stream().filter(search.matcher()).toList());
    }
  }

  private String text(int length) {
    return random
        .ints(length, 0, LETTERS.size())
        .mapToObj(LETTERS::get)
        .collect(Collectors.joining());
  }
}
