struct ImDrawList {
  void PushClipRect(int from, int to), PopClipRect();
  void PushTextureID(void *texture), PopTextureID();
  void ChannelsSplit(int count), ChannelsMerge();
};
enum { Leaf = 256, NoTreePushOnOpen = 8 };
namespace ImGui {
bool Begin(const char *name, bool *open = nullptr), BeginChild(const char *name);
bool BeginMenuBar(), BeginMenu(const char *name, bool enabled = true);
bool BeginTable(const char *name, int columns), BeginPopupContextItem(const char *name = nullptr);
bool BeginDragDropTarget(), Button(const char *label);
bool TreeNode(const char *label), TreeNodeEx(const char *label, int flags = 0);
bool TreeNodeEx(const void *id, int flags, const char *format, ...);
void End(), EndChild(), EndMenuBar(), EndMenu(), EndTable(), EndPopup(), TreePop();
void BeginTooltip(), EndTooltip(), EndDragDropTarget(), BeginGroup(), EndGroup();
void PushID(int id), PushID(const char *id), PopID();
void PushStyleColor(int which, unsigned color), PopStyleColor(int count = 1);
void PushStyleVar(int which, float value), PopStyleVar(int count = 1);
void BeginDisabled(bool disabled = true), EndDisabled(), PushButtonRepeat(bool), PopButtonRepeat();
void PushFont(void *font), PopFont(), PushItemWidth(float width), PopItemWidth();
void PushTextWrapPos(float x = 0), PopTextWrapPos(), PushFocusScope(unsigned id), PopFocusScope();
void NewFrame(), EndFrame();
ImDrawList *GetWindowDrawList();
} // namespace ImGui
using namespace ImGui;

void window_with_menus(int rows) /* expect imgui verified */ /* when linked absent */ {
  if (Begin("window")) {
    if (BeginMenuBar()) {
      if (BeginMenu("file")) EndMenu();
      EndMenuBar();
    }
    if (BeginTable("rows", 2)) {
      for (int row = 0; row < rows; row++) {
        PushID(row);
        if (BeginPopupContextItem()) EndPopup();
        PopID();
      }
      EndTable();
    }
  }
  End();
}

void ends_only_a_visible_window() /* expect imgui violated */ {
  if (Begin("window")) End();
}

void ends_only_a_visible_child() /* expect imgui violated */ {
  if (BeginChild("child")) EndChild();
}

void ends_a_closed_menu() /* expect imgui violated */ {
  BeginMenu("file");
  EndMenu();
}

void ends_a_child_as_a_window() /* expect imgui violated */ {
  BeginChild("child");
  End(); /* here */
}

void pops_an_id_in_another_window() /* expect imgui violated */ {
  PushID("outer");
  Begin("window");
  PopID(); /* here */
  End();
}

void tooltip() /* expect imgui verified */ {
  BeginTooltip();
  EndTooltip();
}

void tree(int depth) /* expect imgui verified */ {
  if (depth == 0) {
    TreeNodeEx(&depth, Leaf | NoTreePushOnOpen, "leaf %d", depth);
  } else if (TreeNodeEx("branch")) {
    tree(depth - 1);
    TreePop();
  }
}

void pops_a_node_that_did_not_push() /* expect imgui violated */ {
  if (TreeNodeEx("leaf", NoTreePushOnOpen)) TreePop();
}

void independent_stacks_cross() /* expect imgui verified */ {
  PushStyleVar(0, 1);
  PushStyleColor(0, 0);
  PushFont(nullptr);
  Begin("window");
  PopStyleVar();
  PopStyleColor();
  PopFont();
  BeginGroup();
  BeginDisabled();
  const bool open = TreeNode("node");
  EndGroup();
  EndDisabled();
  if (open) TreePop();
  End();
}

void counts_its_colors(bool hot) /* expect imgui verified */ {
  int pushed = 1;
  PushStyleColor(0, 0);
  if (hot) { PushStyleColor(1, 0); pushed++; }
  PopStyleColor(pushed);
}

void pops_too_few_colors() /* expect imgui_style_color violated */ {
  PushStyleColor(0, 0);
  PushStyleColor(1, 0);
  PopStyleColor();
}

void pops_too_many_variables() /* expect imgui_style_var violated */ {
  PushStyleVar(0, 1);
  PopStyleVar(2);
}

void crosses_item_flags() /* expect imgui_item_flag violated */ {
  BeginDisabled();
  PushButtonRepeat(true);
  EndDisabled(); /* here */
  PopButtonRepeat();
}

void keeps_a_group() /* expect imgui_group violated */ { BeginGroup(); }
void keeps_a_target() /* expect imgui_drop_target violated */ { BeginDragDropTarget(); }
void keeps_a_font() /* expect imgui_font violated */ { PushFont(nullptr); }
void keeps_a_scope() /* expect imgui_focus_scope violated */ { PushFocusScope(1); }
void keeps_a_width() /* expect imgui_item_width violated */ { PushItemWidth(80); }
void keeps_a_wrap() /* expect imgui_text_wrap violated */ { PushTextWrapPos(); }
void keeps_a_clip(ImDrawList *list) /* expect imgui_clip violated */ { list->PushClipRect(0, 1); }
void keeps_a_texture(ImDrawList *list) /* expect imgui_texture violated */ { list->PushTextureID(list); }
void keeps_channels(ImDrawList *list) /* expect imgui_channels violated */ { list->ChannelsSplit(2); }

void asks_twice_for_the_list() /* expect imgui verified */ {
  GetWindowDrawList()->PushClipRect(0, 1);
  GetWindowDrawList()->PopClipRect();
}

void BeginPanel() /* expect imgui verified */ { BeginChild("panel"); PushID(0); }
void EndPanel() /* expect imgui verified */ { PopID(); EndChild(); }
void uses_a_panel() /* expect imgui verified */ { BeginPanel(); EndPanel(); }
void forgets_a_panel() /* expect imgui violated */ { BeginPanel(); }
void PopulateList() /* expect imgui violated */ { PushID(0); }

struct ScopedId {
  explicit ScopedId(int id) { PushID(id); }
  ~ScopedId() { PopID(); }
};
void returns_from_a_guard() /* expect imgui verified */ {
  ScopedId id(1);
  if (Button("stop")) return;
  tooltip();
}

int main() /* expect imgui verified */ {
  while (Button("again")) {
    NewFrame();
    window_with_menus(3);
    EndFrame();
  }
}
