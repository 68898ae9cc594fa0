package io.bennu.conformance.cluster;

import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import io.bennu.conformance.TestDatabase;
import io.bennu.rpc.StoreContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Tag;

/** On the simulated cluster, or on the one that {@code -Dbennu.cluster} names. */
@Tag("hbase")
class ClusterStoreTest extends StoreContract {
  @Override
  protected Sessions create(Path emptyFolder) {
    String address = closeLater(TestDatabase.create(TestDatabase.Kind.CLUSTER))
        .url()
        .substring("jdbc:bennu:".length());
    StoreProvider provider = ServiceLoader.load(StoreProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(each -> each.accepts(address))
        .findFirst()
        .orElseThrow();
    return tenant -> provider.connect(address, Login.owner(tenant), Duration.ofMinutes(1));
  }
}
