package io.bennu.api.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  enum Color {
    RED,
    BLUE
  }

  sealed interface Tree {}

  record Leaf(Color color, int size) implements Tree {}

  record Fork(Tree left, Tree right) implements Tree {}

  record Label(String text) {}

  record Everything(
      boolean flag,
      long big,
      double real,
      Long absent,
      Object value,
      List<List<Integer>> nested,
      Map<String, Tree> named,
      List<Label> labels) {}

  private static final RecordCodec<Tree> TREE = RecordCodec.of(Tree.class);
  private static final Tree SMALL = new Fork(new Leaf(Color.RED, -1), new Leaf(Color.RED, 64));

  @Test
  void bytesAreAsSpecified() {
    assertThat(HexFormat.of().formatHex(TREE.toBytes(SMALL)))
        .isEqualTo("0104466f726b02" + "01044c65616602" + "010352454401" + "0302" + "048001");
  }

  @Test
  void everyShapeComesBack() {
    Label label = new Label("é");
    Everything value = new Everything(
        true,
        Long.MIN_VALUE,
        0.5,
        null,
        7L,
        List.of(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE), Arrays.asList(0, null)),
        Map.of("a", new Fork(SMALL, null)),
        List.of(label, label, new Label(null)));
    RecordCodec<Everything> codec = RecordCodec.of(Everything.class);
    Everything read = codec.fromBytes(codec.toBytes(value));
    assertThat(read).isEqualTo(value);
    assertThat(read.labels().get(1)).isSameAs(read.labels().get(0));
  }

  @Test
  void namesOfALaterVersionAreRefusedByName() {
    byte[] bytes = TREE.toBytes(new Leaf(Color.RED, 1));
    bytes[bytes.length - 3] = 'O';
    assertThatThrownBy(() -> TREE.fromBytes(bytes)).hasMessageContaining("Color 'ROD'");
    bytes[5] = 'k';
    assertThatThrownBy(() -> TREE.fromBytes(bytes)).hasMessageContaining("Tree 'Leak'");
  }

  @Test
  void bytesCutShortAreRefused() {
    byte[] bytes = TREE.toBytes(SMALL);
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> TREE.fromBytes(cut)).isInstanceOf(BennuException.class);
    }
  }
}
