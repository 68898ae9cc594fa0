package io.bennu.api.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class IdMapTest {
  @Test
  void everyVersionAgreesWithATreeMap() {
    Random random = new Random(1);
    Map<IdMap<Long>, TreeMap<Long, Long>> versions = new HashMap<>();
    IdMap<Long> map = new IdMap<>();
    TreeMap<Long, Long> model = new TreeMap<>();
    for (long step = 0; step < 400; step++) {
      long id = random.nextLong() >>> (1 + random.nextInt(63));
      if (random.nextInt(step < 200 ? 4 : 1) == 0 && !model.isEmpty()) {
        id = random.nextBoolean() ? model.firstKey() : model.lastKey();
        model.remove(id);
      } else {
        model.put(id, step);
      }
      map = map.with(id, model.get(id));
      assertThat(map.get(id)).isEqualTo(model.get(id));
      versions.put(map, new TreeMap<>(model));
    }

    versions.forEach((version, expected) -> {
      assertThat(version.values().toList()).isEqualTo(List.copyOf(expected.values()));
      assertThat(expected.keySet().stream().map(version::get).toList())
          .isEqualTo(List.copyOf(expected.values()));
      assertThat(version.get(-1)).isNull();
    });
  }
}
