/// BigQuery's Storage Write and Read APIs, over gRPC.
@NullMarked
package dev.freshet.server.api.grpc;

import org.jspecify.annotations.NullMarked;
