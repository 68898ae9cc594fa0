package io.bennu.engine.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.Bytes;
import io.bennu.engine.block.RandomGroup;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FormTest {
  @Test
  void theRandomGroupsThatAreReadBackHaveEveryForm() {
    Set<Form> forms = EnumSet.noneOf(Form.class);
    Set<Form> withNulls = EnumSet.noneOf(Form.class);
    Set<Form> withSymbols = EnumSet.noneOf(Form.class);
    Set<Integer> exponents = new HashSet<>();
    for (int seed = 0; seed < RandomGroup.SEEDS; seed++) {
      byte[] bytes = new RandomGroup(seed).directory();
      Directory directory = new Directory(bytes);
      for (int entry = 0; entry < directory.entryCount(); entry++) {
        Form form = directory.form(entry);
        (directory.hasNulls(entry) ? withNulls : forms).add(form);
        if (Bytes.getInt(bytes, Directory.at(entry, Directory.SYMBOLS)) != 0) {
          withSymbols.add(form);
        } else if (form == Form.REALS) {
          exponents.add(directory.exponent(entry));
        }
      }
    }
    assertThat(forms).containsExactly(Form.values());
    assertThat(withNulls).isEqualTo(EnumSet.complementOf(EnumSet.of(Form.IN_KEYS)));
    assertThat(withSymbols).containsExactly(Form.TEXTS, Form.LARGE_DICTIONARY);
    assertThat(exponents).contains(Reals.FLOATS, 0, 2, 10);
  }
}
