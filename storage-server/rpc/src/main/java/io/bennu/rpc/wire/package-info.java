/**
 * The bytes that the client and the server share: the preamble and packets, and the Store API's
 * values as Protobuf messages. Start with {@link io.bennu.rpc.wire.Protocol}.
 */
package io.bennu.rpc.wire;
