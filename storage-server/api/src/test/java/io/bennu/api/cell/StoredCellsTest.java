package io.bennu.api.cell;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredCellsTest {
  @Test
  void everyTypeHasANumber() {
    for (TypeKind kind : EnumSet.complementOf(EnumSet.of(TypeKind.ARRAY))) {
      for (DataType type : List.of(DataType.of(kind), DataType.arrayOf(DataType.of(kind)))) {
        assertThat(StoredCells.typeOf(StoredCells.numberOf(type))).isEqualTo(type);
      }
    }
  }

  @Test
  void theNumbersAreThoseOnDisk() {
    DataType prices = DataType.arrayOf(new DataType(TypeKind.DECIMAL, 38, 38));
    assertThat(StoredCells.numberOf(prices)).isEqualTo(7 + 256 + 512 * 38 + 65_536 * 38);
    assertThat(StoredCells.typeOf(StoredCells.numberOf(prices))).isEqualTo(prices);
    assertThat(StoredCells.numberOf(DataType.of(TypeKind.UNSIGNED_TIMESTAMP))).isEqualTo(26);
  }
}
