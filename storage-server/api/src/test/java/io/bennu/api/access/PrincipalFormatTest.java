package io.bennu.api.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.RecordCodec;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds a stored user to its bytes. A change that fails here needs a new format number. */
class PrincipalFormatTest {
  private static final String USER =
      "010405000000000000000103414e4e01030103809f49010230610102306200010461636d650101010400000000000000";
  private static final String HOLDING = """
      010305000000000000000100000000000000010a0102010653454c45435401030106534348454d410000000000\
      0000000101530102010655505345525401030300000000000000000101530102010644454c4554450103030000\
      00000000000001015301020106435245415445010303000000000000000001015301020105414c544552010303\
      00000000000000000101530102010555534147450103030000000000000000010153010202010301055441424c\
      45010000000000000001000102020103010456494557020000000000000001000102020103010646414d494c59\
      01000000000000000101460102120103010853455155454e434503000000000000000100""";

  @Test
  void aUserIsStoredAsItAlwaysWas() {
    List<Grant> grants = new ArrayList<>();
    for (Privilege privilege : Privilege.values()) {
      grants.add(new Grant(privilege, Securable.schema("S")));
    }
    grants.add(new Grant(Privilege.SELECT, Securable.of(Securable.Kind.TABLE, 1)));
    grants.add(new Grant(Privilege.SELECT, Securable.of(Securable.Kind.VIEW, 2)));
    grants.add(new Grant(Privilege.SELECT, Securable.family(1, "F")));
    grants.add(new Grant(Privilege.USAGE, Securable.of(Securable.Kind.SEQUENCE, 3)));
    Principal.Account account =
        new Principal.Account(new PasswordHash(600_000, "0a", "0b"), false, "acme");

    requireStoredAs(USER, Principal.class, new Principal(5, "ANN", account, List.of(4L)));
    requireStoredAs(HOLDING, Holding.class, new Holding(5, 1, grants));
  }

  private static <T> void requireStoredAs(String hex, Class<T> type, T value) {
    RecordCodec<T> codec = RecordCodec.of(type);
    assertThat(HexFormat.of().formatHex(codec.toBytes(value))).isEqualTo(hex);
    assertThat(codec.fromBytes(HexFormat.of().parseHex(hex))).isEqualTo(value);
  }
}
