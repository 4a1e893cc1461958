// flags: -I/usr/include/lua5.4
#include <lauxlib.h>
#include <pathverify.h>
PV_RULES(use lua;);

static void push_pair(lua_State *L) { lua_pushnil(L); lua_pushliteral(L, "failed"); }

static int by_helper(lua_State *L) /* expect lua verified */ { lua_settop(L, 0); push_pair(L); return 2; }
static int pops_too_many(lua_State *L) /* expect lua violated */ { lua_settop(L, 0); push_pair(L); lua_pop(L, 3); /* here */ return 0; }
static int looks_too_deep(lua_State *L) /* expect lua violated */ { lua_settop(L, 1); lua_toboolean(L, -2); /* here */ return 0; }
static int returns_argument(lua_State *L) /* expect lua inconclusive */ { return 1; }
static int raises(lua_State *L) /* expect lua verified */ { lua_settop(L, 0); return luaL_error(L, "no"); }
static int makes_table(lua_State *L) /* expect lua verified */ {
  lua_newtable(L);
  for (int i = 1; i <= luaL_checkinteger(L, 1); i++) { lua_pushinteger(L, i); lua_rawseti(L, -2, i); }
  return 1;
}
static int iterates(lua_State *L) /* expect lua verified */ { lua_pushnil(L); while (lua_next(L, 1)) lua_pop(L, 1); return 0; }
static int piles_up(lua_State *L) /* expect lua violated */ { lua_pushnil(L); while (lua_next(L, 1)) lua_pushvalue(L, -2); return 0; }
static int protected(lua_State *L) /* expect lua verified */ {
  lua_settop(L, 1);
  return lua_pcall(L, 0, 2, 0) == LUA_OK ? 2 : 1;
}
static int trusts_the_call(lua_State *L) /* expect lua violated */ { lua_settop(L, 1); lua_pcall(L, 0, 2, 0); return 2; }
static int makes_room(lua_State *L) /* expect lua verified */ {
  luaL_checkstack(L, 30, "");
  for (int i = 0; i < 30; i++) lua_pushinteger(L, i);
  return 30;
}
static int lacks_room(lua_State *L) /* expect lua violated */ { for (int i = 0; i < 21; i++) lua_pushinteger(L, i); return 21; }
static int all_of_them(lua_State *L) /* expect lua quiet */ { lua_settop(L, 1); lua_call(L, 0, LUA_MULTRET); return lua_gettop(L); }
static int restores(lua_State *L) /* expect lua quiet */ { int top = lua_gettop(L); push_pair(L); lua_settop(L, top); return 0; }
static int buffers(lua_State *L) /* expect lua verified */ {
  luaL_Buffer b;
  lua_settop(L, 0);
  luaL_buffinit(L, &b);
  luaL_addstring(&b, "a");
  luaL_pushresult(&b);
  return 1;
}

static const luaL_Reg functions[] = {
    {"a", by_helper}, {"b", pops_too_many}, {"c", looks_too_deep}, {"d", returns_argument}, {"e", raises},
    {"f", makes_table}, {"g", iterates}, {"h", piles_up}, {"i", protected}, {"j", trusts_the_call}, {"k", makes_room},
    {"l", lacks_room}, {"m", all_of_them}, {"n", restores}, {"o", buffers}, {0, 0}};
int luaopen_sample(lua_State *L) /* expect lua verified */ { luaL_newlib(L, functions); return 1; }
