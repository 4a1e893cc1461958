// Names and rules of Dear ImGui 1.92.
struct ImDrawList {
  void PushTexture(int), PopTexture(), ChannelsSplit(int), ChannelsMerge();
  void PushTextureID(int id) { PushTexture(id); }
};
namespace ImGui {
bool Begin(const char *), TreeNodeEx(const char *, int flags), IsItemHovered();
void End(), TreePop(), *BeginMultiSelect(int), *EndMultiSelect();
}
enum { ImGuiTreeNodeFlags_Leaf = 256 };

// A leaf is always open in a window that is not skipped.
void leaf() { /* expect imgui quiet */
  if (ImGui::Begin("tree")) {
    ImGui::TreeNodeEx("last", ImGuiTreeNodeFlags_Leaf);
    ImGui::TreePop();
  }
  ImGui::End();
}

void texture_stays(ImDrawList *list) { /* expect imgui violated */
  list->PushTexture(1);
  if (ImGui::IsItemHovered()) return;
  list->PopTexture();
}

void old_and_new_name(ImDrawList *list) { /* expect imgui verified */
  list->PushTextureID(1);
  list->PopTexture();
}

void selection_stays() { /* expect imgui violated */
  ImGui::BeginMultiSelect(0);
  if (ImGui::IsItemHovered()) return;
  ImGui::EndMultiSelect();
}

// The library asserts that splits of one list do not nest.
void splits_twice(ImDrawList *list) { /* expect imgui violated */
  list->ChannelsSplit(2);
  list->ChannelsSplit(2);
  list->ChannelsMerge();
  list->ChannelsMerge();
}

void splits_two_lists(ImDrawList *back, ImDrawList *front) { /* expect imgui verified */
  back->ChannelsSplit(2);
  front->ChannelsSplit(2);
  front->ChannelsMerge();
  back->ChannelsMerge();
}

void leaf_stays() { /* expect imgui violated */
  if (ImGui::TreeNodeEx("last", ImGuiTreeNodeFlags_Leaf)) ImGui::IsItemHovered();
}
