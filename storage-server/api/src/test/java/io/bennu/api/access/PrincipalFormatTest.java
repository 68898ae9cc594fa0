package io.bennu.api.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.RecordCodec;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds a stored user to its bytes. A change that fails here needs a new format number. */
class PrincipalFormatTest {
  private static final String STORED = """
      010505000000000000000103414e4e01030103809f49010230610102306200010461636d650101010400000000\
      000000010a0102010653454c45435401030106534348454d410000000000000000010153010201065550534552\
      5401030500000000000000000101530102010644454c4554450103050000000000000000010153010201064352\
      45415445010305000000000000000001015301020105414c544552010305000000000000000001015301020105\
      55534147450103050000000000000000010153010204010301055441424c450100000000000000010001020401\
      03010456494557020000000000000001000102040103010646414d494c59010000000000000001014601021401\
      03010853455155454e434503000000000000000100""";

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
    Principal user = new Principal(5, "ANN", account, List.of(4L), grants);

    RecordCodec<Principal> codec = RecordCodec.of(Principal.class);
    assertThat(HexFormat.of().formatHex(codec.toBytes(user))).isEqualTo(STORED);
    assertThat(codec.fromBytes(HexFormat.of().parseHex(STORED))).isEqualTo(user);
  }
}
