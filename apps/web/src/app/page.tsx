export { ModelsPage as default } from '../models/list-page.tsx';
