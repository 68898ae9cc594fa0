package io.bennu.rpc;

import io.bennu.engine.Engine;
import java.nio.file.Path;

class RemoteStoreTest extends StoreContract {
  @Override
  protected Sessions create(Path emptyFolder) {
    StorageServer server =
        closeLater(StorageServer.start(closeLater(Engine.inMemory()), Fixtures.ANY_PORT));
    return tenant -> Fixtures.connect(server.port(), tenant, Fixtures.PATIENCE);
  }

  @Override
  boolean checksPlans() {
    return true;
  }
}
