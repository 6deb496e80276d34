// Needs <iostream>, <stdexcept>, <string>, your graph, and a tensor t.
if (t.containsAliases())
  throw std::runtime_error("regions cannot describe aliases");
const auto flat = t.flatten();
const auto mapping = graph.getTileMapping(flat);
const bool mk1 = graph.getTarget().getBytesPerTile() <= 256 * 1024;
const auto ipus = graph.getTarget().getNumIPUs();
std::string type = t.elementType().toString();
if (t.elementType() == poplar::UNSIGNED_INT)
  type = "unsigned";
// PopLibs adds no bools, and no unsigned numbers.
const auto op = type == "bool" ? "logical_or" : type == "unsigned" ? "max" : "add";
// The dimensions to reduce: the last, or none of a scalar.
const auto dims = t.rank() > 0 ? std::to_string(t.rank() - 1) : "";
std::cout << R"({"version":1,"target":{"chip":")" << (mk1 ? "mk1" : "mk2")
          << R"(","ipus":)" << ipus << R"(,"tiles":)" << mapping.size() / ipus
          << R"(},"reduce":{"op":")" << op << R"(","dims":[)" << dims
          << R"(],"input":{"type":")" << type
          << R"(","shape":[)";
for (const auto size : t.shape())
  std::cout << size << ",";
std::cout << R"(],"mapping":{"kind":"regions","tiles":[)";
for (const auto &tile : mapping) {
  std::cout << "[";
  for (const auto &region : graph.getSortedContiguousRegions(flat, tile)) {
    std::cout << "[";
    for (const auto &part : region)
      std::cout << "[" << part.begin() << "," << part.end() << "],";
    std::cout << "],";
  }
  std::cout << "],";
}
std::cout << "]}}}}\n";
