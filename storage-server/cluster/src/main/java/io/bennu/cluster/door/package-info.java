/**
 * Who gets into a cluster, and how far. An admin's process gets tickets and runs a front, and any
 * other user's session runs in a region server. Start with
 * {@link io.bennu.cluster.door.ClusterClient}, and then {@link io.bennu.cluster.door.Door}.
 */
package io.bennu.cluster.door;
