package io.bennu.conformance.grants;

import io.bennu.conformance.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The same rules hold where the admin runs a front, and the user's session a region server. */
@Tag("long")
class ClusterGrantsTest {
  @Nested
  class Changing extends ChangingGrantsTest {
    @Override
    TestDatabase.Kind kind() {
      return TestDatabase.Kind.CLUSTER;
    }
  }

  @Nested
  class Families extends FamilyGrantsTest {
    @Override
    TestDatabase.Kind kind() {
      return TestDatabase.Kind.CLUSTER;
    }
  }

  @Nested
  class Views extends ViewGrantsTest {
    @Override
    TestDatabase.Kind kind() {
      return TestDatabase.Kind.CLUSTER;
    }
  }

  @Nested
  class Defaults extends WithheldDefaultsTest {
    @Override
    TestDatabase.Kind kind() {
      return TestDatabase.Kind.CLUSTER;
    }
  }

  @Nested
  class HandMadePlans extends WirePlansTest {
    @Override
    Door door() {
      return Door.HOSTED_WIRE;
    }
  }
}
